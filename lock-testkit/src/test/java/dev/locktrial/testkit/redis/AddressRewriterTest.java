package dev.locktrial.testkit.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressRewriterTest {
  private final AddressRewriter rewriter = new AddressRewriter(Map.of(11111, 22222));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-MOVED 3999 127.0.0.1:11111|",
        "*2|$9|127.0.0.1|$5|11111|",
        "*1|*3|:0|:5460|*2|$9|127.0.0.1|:11111|",
        "%2|$4|port|:11111|$11|master-port|$5|11111|",
        ">3|$7|message|$14|+switch-master|$33|m 127.0.0.1 11111 127.0.0.1 11111|",
        "$37|ip=127.0.0.1,port=11111,offset=123456|",
        "=21|txt:master_port:11111|"
      })
  void anAnnouncedPortIsReplacedWhereverTheReadsEnd(String reply) {
    assertThat(byteByByte(reply)).isEqualTo(reply.replace("11111", "22222"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ":11111|",
        "$5|11111|",
        "+127.0.0.1:111110|",
        "+127.0.0.1:33333|",
        "*3|$-1|*-1|*0|",
        "$4||||"
      })
  void everythingElsePassesUnchanged(String reply) {
    assertThat(byteByByte(reply)).isEqualTo(reply);
  }

  @Test
  void aCompleteReplyDoesNotWaitForTheNext() {
    assertThat(rewriter.reply("+OK\r\n*2\r\n:1\r\n".getBytes(UTF_8)))
        .asString(UTF_8)
        .isEqualTo("+OK\r\n");
  }

  /** A bar stands for a line end. */
  private String byteByByte(String reply) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (byte next : reply.replace("|", "\r\n").getBytes(UTF_8)) {
      out.writeBytes(rewriter.reply(new byte[] {next}));
    }
    return out.toString(UTF_8).replace("\r\n", "|");
  }
}
