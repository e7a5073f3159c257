package com.acme;

import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Locks for the processes of one machine, kept in a folder: {@code folder:?path=/var/locks}. */
public final class FolderBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("folder");
  }

  @Override
  public Set<String> options() {
    return Set.of("path");
  }

  @Override
  public Store open(StoreContext context) {
    String path =
        context
            .url()
            .text("path")
            .orElseThrow(() -> new IllegalArgumentException("folder: needs the option path"));
    if (!Files.isDirectory(Path.of(path))) {
      throw new LockUnavailableException(path + " is not a folder", null);
    }
    return new FolderStore(Path.of(path), context);
  }
}
