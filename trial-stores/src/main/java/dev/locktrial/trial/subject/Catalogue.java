package dev.locktrial.trial.subject;

import static java.util.stream.Collectors.joining;

import dev.locktrial.support.Failures;
import dev.locktrial.testkit.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Every {@link StorePlugin} on a class path, and their subjects. A mistake in a name or a plug-in
 * is reported as an {@link IllegalArgumentException}. Thread-safe.
 */
public final class Catalogue {
  private final List<Path> classPath;
  private final ClassLoader loader;
  private final List<StorePlugin> plugins = new ArrayList<>();
  private final Map<String, Subject> subjects = new LinkedHashMap<>();

  /** The subjects that this JVM's own class path has. */
  private final Set<String> builtIn = new HashSet<>();

  private Catalogue(List<Path> classPath) {
    this.classPath = List.copyOf(classPath);
    loader = OwnLocks.loader(classPath);
    try {
      ServiceLoader.load(StorePlugin.class, loader).forEach(this::add);
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IllegalArgumentException("A plug-in cannot be loaded: " + Failures.describe(e), e);
    }
  }

  /** Finds the plug-ins on this JVM's class path. */
  public static Catalogue load() {
    return load(List.of());
  }

  /** Finds the plug-ins on this JVM's class path, and in the given jars and folders. */
  public static Catalogue load(List<Path> classPath) {
    return new Catalogue(classPath);
  }

  public List<StorePlugin> plugins() {
    return List.copyOf(plugins);
  }

  /** Every subject in the order of the report: by group, and within a group by plug-in. */
  public List<Subject> subjects() {
    return subjects.values().stream().sorted(Comparator.comparing(Subject::group)).toList();
  }

  /** The subjects of a run that names none. */
  public List<Subject> usual() {
    return subjects().stream().filter(Subject::usual).toList();
  }

  public List<Subject> backends() {
    return subjects().stream().filter(subject -> subject.group() == Subject.Group.BACKEND).toList();
  }

  /** The subject of that name. A name with a dot or a leading capital is that of a class. */
  public Subject subject(String name) {
    if (isClassName(name)) {
      Servers servers = OwnLocks.instantiate(name, loader).servers();
      if (servers == null) {
        throw new IllegalArgumentException(name + ".servers() returned null");
      }
      return Subject.library(name, servers, (url, term) -> open(name, url, term));
    }
    Subject subject = subjects.get(name);
    if (subject == null) {
      throw new IllegalArgumentException(
          "Unknown subject '%s'; the subjects are %s"
              .formatted(name, subjects().stream().map(Subject::name).collect(joining(", "))));
    }
    return subject;
  }

  /** Connects the lock of the subject of that name. */
  public TrialLock open(String name, String url, Duration term) throws Exception {
    if (!isClassName(name)) {
      return subject(name).opener().open(url, term);
    }
    TrialLock lock = OwnLocks.instantiate(name, loader);
    lock.connect(url, term);
    return lock;
  }

  /** What a worker must add to its class path for the subject. A built-in one needs nothing. */
  public List<Path> classPathOf(Subject subject) {
    return builtIn.contains(subject.name()) ? List.of() : classPath;
  }

  /** The plug-in that starts those servers. It is empty for {@link Servers#NONE}. */
  public Optional<StorePlugin> pluginOf(Servers servers) {
    Optional<StorePlugin> found =
        plugins.stream().filter(plugin -> plugin.clusters().containsKey(servers)).findFirst();
    if (found.isEmpty() && !servers.equals(Servers.NONE)) {
      throw new IllegalArgumentException(
          "No plug-in starts the servers %s; list one in META-INF/services/%s"
              .formatted(servers.name(), StorePlugin.class.getName()));
    }
    return found;
  }

  /** Starts a fresh cluster, which the caller closes. It is empty for {@link Servers#NONE}. */
  public Optional<Cluster> start(Servers servers, Deployment deployment) {
    return pluginOf(servers)
        .map(plugin -> Objects.requireNonNull(plugin.clusters().get(servers)).apply(deployment));
  }

  private void add(StorePlugin plugin) {
    plugins.add(plugin);
    for (Subject subject : plugin.subjects()) {
      // The name becomes a folder of the results, and must not look like the name of a class.
      if (!subject.name().matches("[a-z0-9][a-z0-9-]*")
          || subjects.putIfAbsent(subject.name(), subject) != null) {
        throw new IllegalArgumentException(
            "%s names a subject '%s'; a name must be unique, and made of a-z, 0-9 and hyphens"
                .formatted(plugin.getClass().getName(), subject.name()));
      }
      if (!loader.equals(plugin.getClass().getClassLoader())) {
        builtIn.add(subject.name());
      }
    }
  }

  private static boolean isClassName(String name) {
    return name.matches("[A-Z].*|.*\\..*");
  }
}
