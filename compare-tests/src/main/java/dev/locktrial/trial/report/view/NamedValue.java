package dev.locktrial.trial.report.view;

/** One line of a list of terms. */
public record NamedValue(String term, String text) {}
