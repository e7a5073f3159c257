package dev.locktrial.spring;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** The leases of the {@link Locked} methods that the calling thread is in. */
public final class CurrentLease {
  private static final ScopedValue<List<LockedCall>> CALLS = ScopedValue.newInstance();

  private CurrentLease() {}

  /**
   * The lease of the innermost one. Do not close it. Another thread cannot look it up, so pass it
   * to any work that runs there.
   *
   * @throws IllegalStateException outside such a method
   */
  public static Lease get() {
    if (calls().isEmpty()) {
      throw new IllegalStateException(
          "This thread is in no @Locked method. A call from within the same bean does not pass the proxy, and takes no lock");
    }
    return calls().getFirst().lease;
  }

  /** Calls the method with the call's lease as the current one. */
  static @Nullable Object proceed(LockedCall call, MethodInvocation invocation) throws Exception {
    List<LockedCall> nested = Stream.concat(Stream.of(call), calls().stream()).toList();
    try {
      return ScopedValue.where(CALLS, nested).call(invocation::proceed);
    } catch (Exception | Error e) {
      throw e;
    } catch (Throwable other) {
      throw new UndeclaredThrowableException(other);
    }
  }

  /** The calls that this thread is in, from the innermost outwards. */
  static List<LockedCall> calls() {
    return CALLS.orElse(List.of());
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
