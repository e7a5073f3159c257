package dev.locktrial.trial.report.view;

import java.util.List;

/** Text in columns, for any of the reports. The first value of each row is its heading. */
public record Table(String title, List<String> columns, List<List<String>> rows) {}
