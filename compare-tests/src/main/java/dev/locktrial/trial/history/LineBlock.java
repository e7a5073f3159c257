package dev.locktrial.trial.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A run of whole lines from a history file. Blocks can be parsed in parallel. */
final class LineBlock {
  private static final int LEAST_BYTES = 1 << 16;

  private final byte[] bytes;

  private LineBlock(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Reads up to {@code most} blocks from a buffered stream. Returns none at its end. */
  static List<LineBlock> readFrom(InputStream in, int most) throws IOException {
    List<LineBlock> blocks = new ArrayList<>();
    while (blocks.size() < most) {
      byte[] head = in.readNBytes(LEAST_BYTES);
      if (head.length == 0) {
        break;
      }
      ByteArrayOutputStream block = new ByteArrayOutputStream(2 * head.length);
      block.writeBytes(head);
      for (int next = in.read(); next >= 0; next = next == '\n' ? -1 : in.read()) {
        block.write(next);
      }
      blocks.add(new LineBlock(block.toByteArray()));
    }
    return blocks;
  }

  /** The events, if each line is exactly one. Any other block must be read line by line. */
  Optional<List<Event>> events() {
    return JsonLines.EVENTS.parseAll(bytes);
  }

  /** Invalid UTF-8 is replaced here, so that the parser can report the line that has it. */
  List<String> lines() {
    return new String(bytes, UTF_8).lines().toList();
  }
}
