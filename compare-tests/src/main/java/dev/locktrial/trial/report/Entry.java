package dev.locktrial.trial.report;

/** One line of a list of terms. */
record Entry(String term, String text) {}
