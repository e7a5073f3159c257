package dev.locktrial.trial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CheckTest {
  @TempDir Path parent;
  private Path folder;
  private Path history;

  @BeforeEach
  void saveRun() throws IOException {
    folder = parent.resolve("run");
    history = Histories.saveOrderly(folder.resolve("h.jsonl"), 20);
    list("mine", "h.jsonl");
  }

  @Test
  void theVerdictComesFromTheHistoryAndNotFromTheSavedResults() {
    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isZero();
    assertThat(check.out()).containsPattern("mine +safe\n");
    assertThat(savedCell().path("verdict").stringValue()).isEqualTo("safe");
    assertThat(savedCell().propertyNames())
        .contains(
            "subject",
            "fault",
            "overlaps",
            "validOverlaps",
            "tokenRegressions",
            "oversold",
            "oversoldFenced",
            "recoveryMillis",
            "history")
        .doesNotContain("details");
    assertThat(folder.resolve("summary.md")).content().contains("| mine | safe |");
  }

  @Test
  void checkingTwiceChangesNothing() throws IOException {
    Invocation first = Invocation.of("check", folder);
    String results = Files.readString(folder.resolve("results.json"));

    assertThat(Invocation.of("check", folder)).isEqualTo(first);
    assertThat(folder.resolve("results.json")).hasContent(results);
  }

  @Test
  void aBrokenGuaranteeIsMarkedAndFailsTheCommand() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(history));
    lines.add(
        2,
        """
        {"t":2,"event":"joined","worker":"w3","exclusiveThrough":[],"risingTokensThrough":[]}
        {"t":11,"event":"acquired","worker":"w3","hold":"x","valid":true}
        {"t":12,"event":"releasing","worker":"w3","hold":"x","valid":true}\
        """);
    Files.write(history, lines);

    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains("safe-with-fencing!", "guarantee of one valid holder");
  }

  @Test
  void aCutOffHistoryIsNamedAndNotJudgedSafe() throws IOException {
    Files.write(history, Files.readAllLines(history).subList(0, 70));

    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains(history + ":70: the history is cut off");
    assertThat(savedCell().path("verdict").stringValue()).isEqualTo("inconclusive");
  }

  @Test
  void namesAndErrorsAreEscapedInTheReport() throws IOException {
    list("<script>alert(1)</script>", "<img src=x>");

    Invocation.of("check", folder);

    assertThat(Files.readString(folder.resolve("report.html")))
        .contains("&lt;script&gt;", "&lt;img")
        .doesNotContain("<script>alert", "<img");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"format": 2, "cells": []}   | has format 2, and this version reads only format 1
          {"cells": []}                | has no format
          {"format": 1, "cells": []}   | lists no cells
          {"format": 1, "cells": [{}]} | has a cell with no "history"
          {"format": 1, "cel           | :1: not valid JSON
          """)
  void unusableResultsAreRefusedAndLeftAlone(String results, String problem) throws IOException {
    Path file = Files.writeString(folder.resolve("results.json"), results);

    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isEqualTo(2);
    assertThat(check.err()).hasLineCount(1).contains(problem);
    assertThat(file).hasContent(results);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../outside.jsonl", "../missing.jsonl", "link.jsonl", "PARENT/outside.jsonl"})
  void aHistoryOutsideTheFolderIsRefused(String path) throws IOException {
    Path outside = Files.copy(history, parent.resolve("outside.jsonl"));
    Files.createSymbolicLink(folder.resolve("link.jsonl"), outside);
    list("mine", path.replace("PARENT", parent.toString()));

    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isEqualTo(2);
    assertThat(check.err()).hasLineCount(1).contains("outside its folder");
  }

  @Test
  void aLinkInPlaceOfTheReportIsNotWrittenThrough() throws IOException {
    Path precious = Files.writeString(parent.resolve("precious"), "mine");
    Files.createSymbolicLink(folder.resolve("report.html"), precious);

    assertThat(Invocation.of("check", folder).status()).isZero();
    assertThat(precious).hasContent("mine");
  }

  @Test
  void aDamagedBenchmarkIsNamed() throws IOException {
    Files.writeString(folder.resolve("bench.json"), "{\"format\": 1}");

    assertThat(Invocation.of("check", folder).err())
        .hasLineCount(1)
        .contains("bench.json is damaged");
  }

  @Test
  void aCellListedTwiceIsRefused() throws IOException {
    String cell = "{\"subject\": \"mine\", \"fault\": \"none\", \"history\": \"h.jsonl\"}";
    Files.writeString(
        folder.resolve("results.json"), "{\"format\": 1, \"cells\": [" + cell + "," + cell + "]}");

    Invocation check = Invocation.of("check", folder);

    assertThat(check.status()).isEqualTo(2);
    assertThat(check.err()).contains("lists mine / none twice");
  }

  private void list(String subject, String path) throws IOException {
    Files.writeString(
        folder.resolve("results.json"),
        """
        {"format": 1, "cells": [
          {"subject": "%s", "fault": "none", "verdict": "unsafe", "history": "%s"}]}
        """
            .formatted(subject, path));
  }

  private JsonNode savedCell() {
    return new JsonMapper().readTree(folder.resolve("results.json")).path("cells").get(0);
  }
}
