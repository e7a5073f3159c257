package dev.locktrial.trial.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import tools.jackson.databind.DeserializationFeature;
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
          // A token that some tool has turned into a float has lost its low digits.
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

  /** Throws {@link tools.jackson.core.JacksonException} unless the line is one whole record. */
  public T parse(String line) {
    T value = reader.readValue(line);
    if (value == null) {
      throw MismatchedInputException.from(null, reader.getValueType(), "null is not a record");
    }
    return value;
  }
}
