package dev.locktrial.trial.subject;

import java.nio.file.Path;
import java.util.List;

/**
 * A lock and the servers that it runs on.
 *
 * @param name one of {@link Subjects#all}, or the name of a {@link TrialLock} class
 * @param classPath where that class is, if it is not on the trial's own class path
 */
public record Subject(String name, Servers servers, List<Path> classPath) {}
