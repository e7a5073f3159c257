package dev.locktrial.trial.report.timeline;

import java.util.List;

/** The shapes of one cell's timeline, in SVG units, in the order in which they are painted. */
public record Timeline(
    int width,
    int height,
    List<Box> boxes,
    List<Label> labels,
    List<Write> writes,
    List<Step> steps) {

  /** The kind is a CSS class, and the tip is shown on hover. */
  public record Box(String kind, int x, int y, int w, int h, String tip) {}

  public record Label(String kind, int x, int y, String text) {}

  public record Write(String kind, int x, int y) {}

  /** A numbered moment, with its line down to {@code bottom}. */
  public record Step(int number, int x, int bottom, String time, String caption) {}
}
