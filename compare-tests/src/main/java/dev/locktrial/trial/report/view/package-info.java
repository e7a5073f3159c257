/** What the reports show, ready for any format: the matrix, charts, chooser and tables. */
@NullMarked
package dev.locktrial.trial.report.view;

import org.jspecify.annotations.NullMarked;
