package dev.locktrial.trial.run;

import dev.locktrial.LockService;
import dev.locktrial.trial.subject.Catalogue;
import java.security.CodeSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions of the JVM and of the libraries on trial, read from the names of their jars. */
final class Versions {
  private static final Pattern JAR = Pattern.compile("-(\\d[\\w.-]*)\\.jar$");

  private Versions() {}

  static Map<String, String> ofClients(Catalogue catalogue) {
    Map<String, Class<?>> libraries = new LinkedHashMap<>(Map.of("Locktrial", LockService.class));
    catalogue.plugins().forEach(plugin -> libraries.putAll(new TreeMap<>(plugin.libraries())));
    Map<String, String> versions = new LinkedHashMap<>();
    versions.put("Java", Runtime.version().toString());
    libraries.forEach((name, type) -> {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      Matcher jar = JAR.matcher(source == null ? "" : source.getLocation().getPath());
      if (jar.find()) {
        versions.put(name, jar.group(1));
      }
    });
    return versions;
  }
}
