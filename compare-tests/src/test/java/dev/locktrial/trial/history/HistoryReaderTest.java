package dev.locktrial.trial.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryReaderTest {
  private Path file;
  private List<String> lines;

  @BeforeEach
  void saveHistory(@TempDir Path folder) throws IOException {
    file = Histories.saveOrderly(folder.resolve("history.jsonl"), 2);
    lines = new ArrayList<>(Files.readAllLines(file));
  }

  @Test
  void tokensAreWrittenAsStringsAndReadExactly() {
    Event event = new Event.Acquired(1, "w1", "h", Long.MAX_VALUE, null, null);

    String line = JsonLines.EVENTS.format(event);

    assertThat(line).contains("\"token\":\"9223372036854775807\"").doesNotContain("null");
    assertThat(JsonLines.EVENTS.parse(line)).isEqualTo(event);
  }

  @Test
  void windowsLineEndsBlankLinesAndAByteOrderMarkChangeNothing() throws Exception {
    History original = HistoryReader.read(file);

    Files.writeString(file, "\uFEFF" + String.join("\r\n \r\n", lines) + "\r\n\r\n");

    assertThat(HistoryReader.read(file).events()).isEqualTo(original.events());
  }

  @Test
  void aHistoryCutOffAtAnyByteIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length - 1; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertDamaged(file + ":");
    }
  }

  @Test
  void aHistoryWithNoClosingEventIsNamedByItsLastLine() throws IOException {
    Files.write(file, lines.subList(0, 6));

    assertDamaged(file + ":6: the history is cut off");
  }

  @Test
  void aWholeHoldLostFromTheMiddleIsNoticed() throws IOException {
    lines.subList(2, 6).clear();
    Files.write(file, lines);

    assertDamaged(file + ":8: lines are lost");
  }

  @Test
  void twoHistoriesInOneFileAreRefused() throws IOException {
    lines.addAll(List.copyOf(lines));
    Files.write(file, lines);

    assertDamaged(file + ":13: an event follows");
  }

  @Test
  void aBadLineDeepInALongHistoryIsNamedExactly() throws IOException {
    lines = new ArrayList<>(Files.readAllLines(Histories.saveOrderly(file, 2000)));
    lines.add(3000, "");
    lines.set(7000, "rubbish");
    Files.write(file, lines);

    assertDamaged(file + ":7001: not an event");
  }

  @Test
  void anEventSplitOverTwoLinesIsRefused() throws IOException {
    lines.set(3, lines.get(3).replaceFirst(",", ",\n"));
    Files.write(file, lines);

    assertDamaged(file + ":4: not an event");
  }

  @Test
  void aMissingFileIsNamed() throws IOException {
    Files.delete(file);

    assertDamaged(file + ": there is no such file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rubbish                                                             | not an event
          null                                                                | not an event
          {'t':1,'event':'left','worker':'A'} {}                              | not an event
          {'t':1,'event':'acquired','worker':'A','hold':'a','token':9.007e15} | not an event
          {'t':1,'worker':'A'}                                                | "event" is missing
          {'t':1,'event':'acqiured','worker':'A'}                             | unknown event
          {'event':'killed','worker':'A'}                                     | "t" is missing
          {'t':1,'event':'acquired','worker':'A'}                             | "hold" is missing
          {'t':11,'event':'releasing','worker':'A','hold':'a'}                | hold a is not open
          {'t':11,'event':'acquired','worker':'A','hold':'w2-1'}              | hold w2-1 is acquired twice
          {'t':9,'event':'releasing','worker':'w2','hold':'w2-1'}             | this is stamped before
          """)
  void aBadLineIsNamedWithItsProblem(String line, String problem) throws IOException {
    lines.add(3, line.replace('\'', '"'));
    Files.write(file, lines);

    assertDamaged(file + ":4: " + problem);
  }

  private void assertDamaged(String start) {
    assertThatThrownBy(() -> HistoryReader.read(file))
        .isInstanceOf(DamagedHistoryException.class)
        .hasMessageStartingWith(start);
  }
}
