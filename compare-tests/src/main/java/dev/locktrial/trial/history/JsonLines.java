package dev.locktrial.trial.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/** Turns the records of a sealed type into single lines of JSON, and back. Thread-safe. */
public final class JsonLines<T> {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .changeDefaultPropertyInclusion(
              all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
          .changeDefaultNullHandling(all -> JsonSetter.Value.forValueNulls(Nulls.FAIL))
          // A tool may have rewritten a token as a float, which loses its low digits.
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  public static final JsonLines<Event> EVENTS = new JsonLines<>(Event.class);

  private final ObjectReader reader;
  private final ObjectWriter writer;

  public JsonLines(Class<T> type) {
    reader = MAPPER.readerFor(type);
    writer = MAPPER.writerFor(type);
  }

  /** The line, with its line feed. */
  public String format(T value) {
    return writer.writeValueAsString(value) + "\n";
  }

  /** Throws {@link JacksonException} unless the line is one whole record. */
  public T parse(String line) {
    T value = reader.readValue(line);
    if (value == null) {
      throw MismatchedInputException.from(null, reader.getValueType(), "null is not a record");
    }
    return value;
  }

  /**
   * Parses many lines with one parser, which is much faster than {@link #parse} on each. Returns
   * empty unless every line of the UTF-8 text is exactly one record.
   */
  Optional<List<T>> parseAll(byte[] lines) {
    // Jackson guesses the encoding from the first bytes, and only this start ensures UTF-8.
    if (lines.length < 2 || lines[0] != '{' || lines[1] != '"') {
      return Optional.empty();
    }
    List<T> values = new ArrayList<>();
    try (JsonParser parser = reader.createParser(lines)) {
      MappingIterator<T> records = reader.readValues(parser);
      while (records.hasNextValue()) {
        int first = parser.currentTokenLocation().getLineNr();
        T value = records.nextValue();
        if (value == null
            || first != values.size() + 1
            || first != parser.currentLocation().getLineNr()) {
          return Optional.empty();
        }
        values.add(value);
      }
      return parser.currentLocation().getLineNr() == values.size() + 1
              && lines[lines.length - 1] == '\n'
          ? Optional.of(values)
          : Optional.empty();
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }
}
