package dev.locktrial.spring;

import dev.locktrial.DistributedLock;
import dev.locktrial.LockService;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** One {@link Locked} method: which lock a call takes, and for how long it holds it. */
final class LockedMethod {
  private static final boolean REACTOR =
      ClassUtils.isPresent("reactor.core.publisher.Flux", LockedMethod.class.getClassLoader());

  /** Calls the method under its lock. There is one for each kind of return type. */
  interface Invoker {
    /** The outer advice: takes the lock, and holds it until what the method returns is complete. */
    @Nullable Object call(DistributedLock lock, Duration wait, MethodInvocation call)
        throws Exception;

    /**
     * Runs inside all other advice. The outer advice runs before {@code @Transactional}, so only
     * this one can see which transaction the method runs in.
     */
    default @Nullable Object innerAdvice(MethodInvocation call) throws Throwable {
      if (OuterTransaction.isActive() && !CurrentLease.calls().isEmpty()) {
        MethodTransaction.follow(CurrentLease.calls().getFirst());
      }
      return call.proceed();
    }
  }

  private final Method method;
  private final Locked locked;
  private final KeyExpression key;
  private final Duration wait;
  private final @Nullable Duration lifetime;
  private final Invoker invoker;
  private final Supplier<LockService> service;

  /** Throws {@link IllegalStateException}, naming the method, if it cannot be locked as it asks. */
  LockedMethod(Method method, Locked locked, ConfigurableListableBeanFactory beans) {
    this.method = method;
    this.locked = locked;
    this.service = SingletonSupplier.of(() -> findService(beans));
    try {
      if (Modifier.isPrivate(method.getModifiers())
          || Modifier.isStatic(method.getModifiers())
          || Modifier.isFinal(method.getModifiers())) {
        throw new IllegalArgumentException(
            "no proxy can intercept a private, static or final method");
      }
      if (locked.kind() != LockKind.SEMAPHORE
          && (locked.permits() != 1 || !locked.lifetime().isEmpty())) {
        throw new IllegalArgumentException("permits and lifetime need kind = SEMAPHORE");
      }
      key = new KeyExpression(locked.key(), method);
      wait = duration(locked.maxWait(), beans);
      lifetime = locked.lifetime().isEmpty() ? null : duration(locked.lifetime(), beans);
      invoker = invokerFor(method, beans);
    } catch (IllegalArgumentException e) {
      throw unusable(e);
    }
  }

  @Nullable Object call(MethodInvocation call) throws Exception {
    DistributedLock lock =
        locked.kind() == LockKind.MULTI
            ? service.get().multiLock(key.names(call))
            : lock(key.name(call));
    return invoker.call(lock, wait, call);
  }

  @Nullable Object innerAdvice(MethodInvocation call) throws Throwable {
    return invoker.innerAdvice(call);
  }

  /** The inner advice follows transactions, and also cancels a publisher whose lease is lost. */
  boolean needsInnerAdvice() {
    return OuterTransaction.PRESENT || invoker instanceof PublisherInvoker;
  }

  /** Makes a mistake show at start-up, by finding the service and making a lock. It does no I/O. */
  void verify() {
    try {
      lock(method.getName());
    } catch (BeansException | IllegalArgumentException | UnsupportedOperationException e) {
      throw unusable(e);
    }
  }

  private DistributedLock lock(String name) {
    LockService locks = service.get();
    return switch (locked.kind()) {
      case MUTEX, MULTI -> locks.mutex(name);
      case FAIR -> locks.fairMutex(name);
      case READ -> locks.readWriteLock(name).read();
      case WRITE -> locks.readWriteLock(name).write();
      case SEMAPHORE ->
          lifetime == null
              ? locks.semaphore(name, locked.permits())
              : locks.expiringSemaphore(name, locked.permits(), lifetime);
    };
  }

  private LockService findService(BeanFactory beans) {
    if (!locked.service().isEmpty()) {
      return BeanFactoryAnnotationUtils.qualifiedBeanOfType(
          beans, LockService.class, locked.service());
    }
    LockService only = beans.getBeanProvider(LockService.class).getIfUnique();
    if (only == null) {
      throw new IllegalArgumentException(
          "there is no primary LockService. Set locktrial.url, or name a service");
    }
    return only;
  }

  /** The failure that stops the application from starting. */
  static IllegalStateException unusable(Method method, @Nullable String reason) {
    return new IllegalStateException(
        "@Locked on " + ClassUtils.getQualifiedMethodName(method) + " cannot be used: " + reason);
  }

  private IllegalStateException unusable(RuntimeException cause) {
    IllegalStateException failure = unusable(method, cause.getMessage());
    failure.initCause(cause);
    return failure;
  }

  private static Duration duration(String text, ConfigurableListableBeanFactory beans) {
    Duration duration =
        DurationStyle.detectAndParse(String.valueOf(beans.resolveEmbeddedValue(text)));
    if (duration.isNegative()) {
      throw new IllegalArgumentException(text + " is negative");
    }
    return duration;
  }

  private static Invoker invokerFor(Method method, ConfigurableListableBeanFactory beans) {
    Class<?> type = method.getReturnType();
    if (KotlinDetector.isSuspendingFunction(method)) {
      throw new IllegalArgumentException(
          "a suspending function is not supported. Return a Mono or a future");
    }
    if (Future.class.isAssignableFrom(type) || CompletionStage.class.isAssignableFrom(type)) {
      if (!type.isAssignableFrom(CompletableFuture.class)) {
        throw new IllegalArgumentException(
            "return a CompletableFuture, a CompletionStage or a Future");
      }
      return new FutureInvoker(beans.getBean(ServiceShutdown.class));
    }
    ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
    if (adapter == null && !Flow.Publisher.class.isAssignableFrom(type)) {
      return new BlockingInvoker();
    }
    if (adapter == null || !REACTOR) {
      throw new IllegalArgumentException("a method that returns a publisher needs reactor-core");
    }
    return new PublisherInvoker(adapter);
  }
}
