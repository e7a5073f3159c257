package dev.locktrial.support;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes a service's daemon threads, so that closing the service can wait for them to end. */
public final class Threads {
  private final Set<Thread> made = ConcurrentHashMap.newKeySet();

  /** A factory of threads named {@code locktrial-<role>}. */
  public ThreadFactory named(String role) {
    return task -> {
      made.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
      Thread thread = new Thread(task, "locktrial-" + role);
      thread.setDaemon(true);
      made.add(thread);
      return thread;
    };
  }

  /** A pool of up to {@code size} threads that exist only while there is work. */
  public ThreadPoolExecutor pool(String role, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(size, size, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    pool.allowCoreThreadTimeOut(true);
    staff(pool, role);
    return pool;
  }

  /**
   * Gives a pool threads that see to their own replacement. Even waiting for a task takes memory,
   * and a pool that cannot replace a thread at once leaves its queue unserved until the next task.
   */
  public void staff(ThreadPoolExecutor pool, String role) {
    ThreadFactory factory = named(role);
    pool.setThreadFactory(worker -> factory.newThread(() -> runOrReplace(worker, pool)));
  }

  private static void runOrReplace(Runnable worker, ThreadPoolExecutor pool) {
    try {
      worker.run();
    } catch (OutOfMemoryError e) {
      replaceOnceThereIsMemory(pool);
      throw e;
    }
  }

  private static void replaceOnceThereIsMemory(ThreadPoolExecutor pool) {
    try {
      while (true) {
        try {
          pool.prestartCoreThread();
          return;
        } catch (OutOfMemoryError stillFull) {
          Thread.sleep(10);
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for every thread but the calling one to end, for the given time in all. */
  public void join(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      for (Thread thread : made) {
        if (!thread.equals(Thread.currentThread())) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
