package dev.locktrial.spring;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** The leases of the {@link Locked} methods that the calling thread is in. */
public final class CurrentLease {
  private record Frame(LockedCall call, @Nullable Frame outer) {}

  private static final ThreadLocal<@Nullable Frame> FRAME = new ThreadLocal<>();

  private CurrentLease() {}

  /**
   * The lease of the innermost one. Work that goes on in another thread must be handed it. Do not
   * close it.
   *
   * @throws IllegalStateException outside such a method
   */
  public static Lease get() {
    Frame frame = FRAME.get();
    if (frame == null) {
      throw new IllegalStateException(
          "This thread is in no @Locked method. A call from within the same bean does not pass the proxy, and takes no lock");
    }
    return frame.call.lease;
  }

  /** Calls the method with the call's lease as the current one. */
  static @Nullable Object during(LockedCall call, MethodInvocation invocation) throws Exception {
    Frame outer = FRAME.get();
    FRAME.set(new Frame(call, outer));
    try {
      return invocation.proceed();
    } catch (Exception | Error e) {
      throw e;
    } catch (Throwable neither) {
      throw new UndeclaredThrowableException(neither);
    } finally {
      if (outer == null) {
        FRAME.remove();
      } else {
        FRAME.set(outer);
      }
    }
  }

  /** The calls that this thread is in, from the innermost outwards. */
  static Stream<LockedCall> calls() {
    return Stream.iterate(FRAME.get(), Objects::nonNull, Frame::outer).map(Frame::call);
  }

  static void requireValid(Lease lease) {
    if (!lease.isValid()) {
      throw lost(lease);
    }
  }

  static LeaseLostException lost(Lease lease) {
    return new LeaseLostException(lease + " was lost before its work was complete");
  }
}
