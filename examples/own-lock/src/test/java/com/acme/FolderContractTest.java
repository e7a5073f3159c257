package com.acme;

import dev.locktrial.testkit.contract.SharedLockContract;
import org.junit.jupiter.api.io.TempDir;
import java.net.URLEncoder;
import static java.nio.charset.StandardCharsets.UTF_8;
import java.nio.file.Path;

class FolderContractTest extends SharedLockContract {
  @TempDir static Path folder;

  @Override
  protected String url() {
    return "folder:?lease=2s&path=" + URLEncoder.encode(folder.toString(), UTF_8).replace("+", "%20");
  }

  @Override
  protected boolean queuesInOrder() {
    return false;
  }
}
