package dev.locktrial.trial.report;

import dev.locktrial.trial.bench.BenchResults;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.ReportDetails;
import dev.locktrial.trial.history.DamagedHistoryException;
import dev.locktrial.trial.history.History;
import dev.locktrial.trial.history.HistoryReader;
import dev.locktrial.trial.report.render.HtmlReport;
import dev.locktrial.trial.report.render.MarkdownReport;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.ReportPage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** A run on disk: {@code results.json}, the two reports, and a history for each cell. */
public final class ResultsFolder {
  static final String RESULTS = "results.json";
  static final String REPORT = "report.html";
  static final String SUMMARY = "summary.md";
  static final String BENCH = "bench.json";
  static final String CELLS = "cells";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(SerializationFeature.INDENT_OUTPUT).build();

  private final Path root;
  private final HtmlReport html = new HtmlReport();

  public ResultsFolder(Path root) {
    this.root = root;
  }

  /** A value as the indented JSON that every result is written in. */
  public static String json(Object value) {
    return JSON.writeValueAsString(value) + "\n";
  }

  public Path report() {
    return root.resolve(REPORT);
  }

  /** Where a new cell's history goes. */
  public Path history(String subject, String fault) {
    return root.resolve(historyName(subject, fault));
  }

  /** Removes what an unfinished cell has written, as far as it can. */
  public void discard(String subject, String fault) {
    File history = history(subject, fault).toFile();
    // The subject's folder stays if it has other cells.
    for (File each :
        List.of(history, history.getParentFile(), history.getParentFile().getParentFile())) {
      if (!each.delete()) {
        return;
      }
    }
  }

  /** Judges a cell from its file, so that a run and a later check cannot disagree. */
  public CellResult judge(String subject, String fault) {
    return judge(subject, fault, historyName(subject, fault));
  }

  private CellResult judge(String subject, String fault, String history) {
    try {
      History events = HistoryReader.read(root.resolve(history));
      ForkJoinTask<ReportDetails> details =
          ForkJoinTask.adapt(() -> ReportDetails.of(events)).fork();
      return new CellResult(subject, fault, history, Judgement.of(events), details.join());
    } catch (DamagedHistoryException e) {
      Judgement none = Judgement.inconclusive(String.valueOf(e.getMessage()));
      return new CellResult(subject, fault, history, none, ReportDetails.EMPTY);
    }
  }

  /** Judges every cell that {@code results.json} lists. Its verdicts and figures are ignored. */
  public Results judgeAgain() throws FolderException, IOException {
    JsonNode saved = readResults();
    List<Supplier<CellResult>> cells = new ArrayList<>();
    Set<List<String>> names = new HashSet<>();
    for (JsonNode cell : saved.path("cells")) {
      String history = text(cell, "history");
      requireInside(history);
      String subject = text(cell, "subject");
      String fault = text(cell, "fault");
      if (!names.add(List.of(subject, fault))) {
        // The matrix would show only one of them, and could hide the one that failed.
        throw new FolderException(
            root.resolve(RESULTS) + " lists " + subject + " / " + fault + " twice");
      }
      cells.add(() -> judge(subject, fault, history));
    }
    JsonNode seed = saved.path("seed");
    return new Results(
        seed.canConvertToLong() ? seed.longValue() : null,
        cells.parallelStream().map(Supplier::get).toList());
  }

  /** Writes the results and the reports. Each file is replaced whole or not at all. */
  public void save(Results results) throws IOException {
    replace(RESULTS, json(results));
    saveReports(ReportPage.of(results, savedBench()));
  }

  /** Writes the benchmark's figures, and the reports with any comparison that the folder has. */
  public void save(BenchResults bench) throws FolderException, IOException {
    replace(BENCH, json(bench));
    saveReports(ReportPage.of(Files.exists(root.resolve(RESULTS)) ? judgeAgain() : null, bench));
  }

  private void saveReports(ReportPage page) throws IOException {
    replace(REPORT, html.of(page));
    replace(SUMMARY, MarkdownReport.of(page));
  }

  private @Nullable BenchResults savedBench() throws IOException {
    Path file = root.resolve(BENCH);
    if (!Files.exists(file)) {
      return null;
    }
    try {
      JsonNode saved = JSON.readTree(Files.readAllBytes(file));
      if (saved.path("format").asInt(0) != BenchResults.FORMAT) {
        throw new IOException(file + " is not in format " + BenchResults.FORMAT);
      }
      return JSON.readerFor(BenchResults.class)
          .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .readValue(saved);
    } catch (JacksonException e) {
      throw new IOException(file + " is damaged: " + e.getOriginalMessage(), e);
    }
  }

  private JsonNode readResults() throws FolderException, IOException {
    Path file = root.resolve(RESULTS);
    if (!Files.isRegularFile(file)) {
      throw new FolderException(
          root + " has no " + RESULTS + "; name a folder that 'locktrial compare' wrote");
    }
    JsonNode saved;
    try {
      saved = JSON.readTree(Files.readAllBytes(file));
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
      throw new FolderException(file + line + ": not valid JSON");
    }
    JsonNode format = saved.path("format");
    if (!format.isInt() || format.intValue() != Results.FORMAT) {
      throw new FolderException(
          "%s has %s, and this version reads only format %d"
              .formatted(
                  file, format.isMissingNode() ? "no format" : "format " + format, Results.FORMAT));
    }
    if (!saved.path("cells").isArray() || saved.path("cells").isEmpty()) {
      throw new FolderException(file + " lists no cells");
    }
    return saved;
  }

  private String text(JsonNode cell, String field) throws FolderException {
    if (!cell.path(field).isString()) {
      throw new FolderException(root.resolve(RESULTS) + " has a cell with no \"" + field + '"');
    }
    return cell.path(field).stringValue();
  }

  private void requireInside(String history) throws FolderException, IOException {
    Path base = root.toRealPath();
    if (history.indexOf('\0') < 0) {
      Path file = base.resolve(history);
      if ((Files.exists(file) ? file.toRealPath() : file.normalize()).startsWith(base)) {
        return;
      }
    }
    throw new FolderException(
        root.resolve(RESULTS) + " names a history outside its folder: " + history);
  }

  /** Writes a file of the folder whole or not at all. */
  public void replace(String name, String content) throws IOException {
    Path draft = root.resolve(name + ".part");
    try {
      // A folder from someone else may have a link by this name, which must not be followed.
      Files.deleteIfExists(draft);
      Files.writeString(draft, content, StandardOpenOption.CREATE_NEW);
      Files.move(draft, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String historyName(String subject, String fault) {
    return String.join("/", CELLS, subject, fault, "history.jsonl");
  }
}
