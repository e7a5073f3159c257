package dev.locktrial.encoding;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A service's id is 16 random hexadecimal digits, then 6 for its process and 8 for its machine's
 * IPv4 address. Every claim's id starts with it, so any store can say who holds a lock.
 */
public final class ServiceIds {
  private static final Pattern CLAIM =
      Pattern.compile(
          "(?<random>\\p{XDigit}{16})(?<pid>\\p{XDigit}{6})(?<address>\\p{XDigit}{8})-.*");
  private static final HexFormat HEX = HexFormat.of();
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String PROCESS =
      HEX.toHexDigits(ProcessHandle.current().pid(), 6) + HEX.formatHex(ownAddress());

  private ServiceIds() {}

  public static String next() {
    return HEX.toHexDigits(RANDOM.nextLong()) + PROCESS;
  }

  /** Who made the claim: {@code 10.0.0.7 pid 4711 (5f3a9c21)}. A foreign id stays as it is. */
  public static String ownerOf(String claimId) {
    Matcher parts = CLAIM.matcher(claimId);
    if (!parts.matches()) {
      return claimId;
    }
    StringJoiner address = new StringJoiner(".");
    for (byte part : HEX.parseHex(parts.group("address"))) {
      address.add(Integer.toString(Byte.toUnsignedInt(part)));
    }
    return address
        + " pid "
        + HexFormat.fromHexDigits(parts.group("pid"))
        + " ("
        + parts.group("random").substring(0, 8)
        + ")";
  }

  /** From the interfaces, because {@link InetAddress#getLocalHost} may wait for DNS. */
  private static byte[] ownAddress() {
    byte[] unknown = new byte[4];
    try {
      return NetworkInterface.networkInterfaces()
          .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
          .flatMap(NetworkInterface::inetAddresses)
          .filter(Inet4Address.class::isInstance)
          .min(
              Comparator.comparing(InetAddress::isLoopbackAddress)
                  .thenComparing(InetAddress::isLinkLocalAddress))
          .map(InetAddress::getAddress)
          .orElse(unknown);
    } catch (SocketException e) {
      return unknown;
    }
  }
}
