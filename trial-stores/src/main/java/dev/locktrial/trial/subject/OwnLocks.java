package dev.locktrial.trial.subject;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Loads a user's own classes. Each problem is reported as an {@link IllegalArgumentException}. */
public final class OwnLocks {
  private OwnLocks() {}

  /** Reads a class path as {@code java -cp} does, and requires each entry to exist. */
  public static List<Path> classPath(String text) {
    List<Path> entries = new ArrayList<>();
    for (String entry : text.split(File.pathSeparator, -1)) {
      boolean allJars = entry.equals("*") || entry.endsWith(File.separator + "*");
      Path path = Path.of(allJars ? entry.substring(0, entry.length() - 1) : entry);
      if (!Files.exists(path)) {
        throw new IllegalArgumentException("--classpath names " + path + ", which does not exist");
      }
      entries.addAll(allJars ? jarsIn(path) : List.of(path));
    }
    return entries;
  }

  /** The loader is never closed, because a plug-in loads more classes when it starts servers. */
  static ClassLoader loader(List<Path> classPath) {
    URL[] urls = new URL[classPath.size()];
    try {
      for (int i = 0; i < urls.length; i++) {
        urls[i] = classPath.get(i).toUri().toURL();
      }
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException("--classpath cannot be read: " + e.getMessage(), e);
    }
    return new URLClassLoader(urls, TrialLock.class.getClassLoader());
  }

  static TrialLock instantiate(String className, ClassLoader loader) {
    try {
      Class<?> type = Class.forName(className, false, loader);
      if (!TrialLock.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException(
            className + " does not implement " + TrialLock.class.getName());
      }
      return type.asSubclass(TrialLock.class).getConstructor().newInstance();
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "There is no class " + className + "; name its jar or folder with --classpath", e);
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw new IllegalArgumentException("Making a " + className + " threw " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          className + " must be a public class with a public constructor of no arguments", e);
    } catch (LinkageError e) {
      throw new IllegalArgumentException(className + " cannot be loaded: " + e, e);
    }
  }

  private static List<Path> jarsIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().matches(".*\\.(jar|JAR)")).sorted().toList();
    } catch (IOException e) {
      throw new IllegalArgumentException("--classpath cannot list " + folder + ": " + e, e);
    }
  }
}
