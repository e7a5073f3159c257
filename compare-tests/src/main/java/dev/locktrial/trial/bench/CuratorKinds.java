package dev.locktrial.trial.bench;

import dev.locktrial.trial.subject.TrialKind;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.barriers.DistributedDoubleBarrier;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMultiLock;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.locks.InterProcessReadWriteLock;
import org.apache.curator.framework.recipes.locks.InterProcessSemaphoreV2;

/** Curator's own form of each kind. Its mutex is fair, and its nearest to a latch is a barrier. */
final class CuratorKinds {
  private CuratorKinds() {}

  /** The root ends in a slash. */
  static Client open(CuratorFramework client, String root, TrialKind kind) {
    return switch (kind) {
      case MUTEX, FAIR ->
          new Client(name -> hold(new InterProcessMutex(client, root + name)), client);
      case READ_WRITE ->
          new Client(
              name -> hold(new InterProcessReadWriteLock(client, root + name).writeLock()),
              name -> hold(new InterProcessReadWriteLock(client, root + name).readLock()),
              client);
      case SEMAPHORE ->
          new Client(
              name -> new InterProcessSemaphoreV2(client, root + name, TrialKind.PERMITS).acquire(),
              client);
      case LATCH ->
          Client.ofLatches(
              name -> new DistributedDoubleBarrier(client, root + name, 1).enter(), client);
      case MULTI ->
          new Client(
              name -> hold(new InterProcessMultiLock(client, TrialKind.namesWith(root + name))),
              client);
    };
  }

  private static AutoCloseable hold(InterProcessLock lock) throws Exception {
    lock.acquire();
    return lock::release;
  }
}
