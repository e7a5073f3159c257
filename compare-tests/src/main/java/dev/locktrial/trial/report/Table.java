package dev.locktrial.trial.report;

import java.util.List;

/** Text in columns, for any of the reports. The first value of each row is its heading. */
record Table(String title, List<String> columns, List<List<String>> rows) {}
