package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.testkit.contract.SharedLockContract;
import java.net.URLEncoder;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderContractTest extends SharedLockContract {
  @TempDir static Path folder;

  @Override
  protected String url() {
    return "folder:?lease=2s&path="
        + URLEncoder.encode(folder.toString(), UTF_8).replace("+", "%20");
  }

  @Override
  protected boolean queuesInOrder() {
    return false;
  }
}
