package dev.locktrial.trial.report.view;

/** One line of a list of names and their values. */
public record NamedValue(String name, String value) {}
