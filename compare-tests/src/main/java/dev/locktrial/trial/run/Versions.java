package dev.locktrial.trial.run;

import java.net.URL;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions of the JVM and of the libraries on trial, read from the names of their jars. */
final class Versions {
  private static final Pattern JAR = Pattern.compile("-(\\d[\\w.-]*)\\.jar!");
  private static final List<Map.Entry<String, String>> LIBRARIES =
      List.of(
          Map.entry("Locktrial", "dev/locktrial/LockService"),
          Map.entry("Jedis", "redis/clients/jedis/Jedis"),
          Map.entry("Redisson", "org/redisson/Redisson"),
          Map.entry("Curator", "org/apache/curator/framework/CuratorFramework"),
          Map.entry(
              "Spring Integration", "org/springframework/integration/jdbc/lock/JdbcLockRegistry"),
          Map.entry("pgjdbc", "org/postgresql/Driver"));

  private Versions() {}

  static Map<String, String> ofClients() {
    Map<String, String> versions = new LinkedHashMap<>();
    versions.put("Java", Runtime.version().toString());
    for (Map.Entry<String, String> library : LIBRARIES) {
      URL found = Versions.class.getResource("/" + library.getValue() + ".class");
      Matcher jar = JAR.matcher(String.valueOf(found).replaceFirst(".*/(?=[^/]*!)", ""));
      if (jar.find()) {
        versions.put(library.getKey(), jar.group(1));
      }
    }
    return versions;
  }
}
