package dev.locktrial.trial.run;

import static java.util.stream.Collectors.joining;

import dev.locktrial.LockService;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.KindScripts;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import java.io.File;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One subject under one fault. */
public record Cell(Subject subject, Fault fault, TrialKind kind, Deployment deployment) {
  private static final Pattern JAR_VERSION = Pattern.compile("-(\\d[\\w.-]*)\\.jar$");

  /** Each subject under each fault. */
  public static List<Cell> matrix(
      List<Subject> subjects, List<Fault> faults, TrialKind kind, Deployment deployment) {
    // A fault that does not suit the kind is refused here, before any cell has started.
    faults.forEach(fault -> KindScripts.adapt(fault, kind));
    return subjects.stream()
        .flatMap(
            subject -> faults.stream().map(fault -> new Cell(subject, fault, kind, deployment)))
        .toList();
  }

  String name() {
    return subject.name() + " / " + fault.name();
  }

  Duration term() {
    return deployment.term().orElse(fault.term());
  }

  Event.Setup setup(Catalogue catalogue, Optional<Cluster> cluster) {
    List<String> arguments = new ArrayList<>(deployment.arguments());
    arguments.addAll(fault.script().arguments());
    if (kind != TrialKind.MUTEX) {
      arguments.addAll(List.of("--kind", kind.label()));
    }
    List<Path> classPath = catalogue.classPathOf(subject);
    if (!classPath.isEmpty()) {
      arguments.add("--classpath");
      arguments.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    }
    String store = subject.servers().product();
    Map<String, String> versions =
        new LinkedHashMap<>(Map.of("Java", Runtime.version().toString()));
    addVersions(Map.of("Locktrial", LockService.class), versions);
    catalogue.plugins().forEach(plugin -> addVersions(plugin.libraries(), versions));
    cluster.ifPresent(servers -> versions.put(store, servers.version()));
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("Workers", Integer.toString(deployment.workers()));
    catalogue
        .pluginOf(subject.servers())
        .ifPresent(plugin -> settings.putAll(plugin.settings(deployment)));
    settings.put("Kind", kind.label());
    settings.put("Term", term().toMillis() + " ms");
    return new Event.Setup(
        System.nanoTime(), Event.TRIAL, store, fault.description(), arguments, versions, settings);
  }

  /** Reads each library's version from the name of its jar. */
  private static void addVersions(Map<String, Class<?>> libraries, Map<String, String> versions) {
    new TreeMap<>(libraries)
        .forEach((name, type) -> {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          Matcher jar = JAR_VERSION.matcher(source == null ? "" : source.getLocation().getPath());
          if (jar.find()) {
            versions.put(name, jar.group(1));
          }
        });
  }
}
