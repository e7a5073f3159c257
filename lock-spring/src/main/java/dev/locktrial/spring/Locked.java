package dev.locktrial.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a method of a Spring bean under a distributed lock. {@link CurrentLease#get} gives the
 * lease. As with {@code @Transactional}, a call from within the same bean does not pass the proxy,
 * and takes no lock.
 *
 * <p>It wraps {@code @Transactional}, and inside an outer transaction the release waits for that to
 * complete. Either way, a lost lease prevents the commit. A call that has committed never throws
 * {@link dev.locktrial.LeaseLostException}. A method that returns a future or a publisher holds the
 * lock until that completes, and is not reentrant. Any other is.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface Locked {
  /**
   * A SpEL expression for the lock's name, over the method's parameters: {@code "'sku:' + #sku"}.
   * It is an error for the name, or any part that is joined into it, to be null.
   */
  String key();

  /** How long to wait for the lock, such as {@code 500ms}, or a {@code ${placeholder}}. */
  String maxWait() default "10s";

  LockKind kind() default LockKind.MUTEX;

  /** For a semaphore: how many may hold it. */
  int permits() default 1;

  /** For a semaphore: how long a permit may last, if that is limited. */
  String lifetime() default "";

  /**
   * One of {@code locktrial.services}, or any qualifier of a {@code LockService}. Default: the
   * primary one.
   */
  String service() default "";
}
