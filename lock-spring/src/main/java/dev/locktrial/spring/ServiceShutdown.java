package dev.locktrial.spring;

import dev.locktrial.LockService;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.PriorityOrdered;

/**
 * Closes the {@link LockService} beans in Spring's place, since closing one releases its leases.
 *
 * <p>Spring destroys beans in the reverse of the order in which it made them. This one is made
 * before any ordinary bean, and so is destroyed after every executor has waited for its tasks.
 */
final class ServiceShutdown
    implements MergedBeanDefinitionPostProcessor, PriorityOrdered, DisposableBean {
  /** The {@link Locked} methods whose futures have yet to complete. */
  final AtomicInteger runningFutures = new AtomicInteger();

  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final List<LockService> services = new CopyOnWriteArrayList<>();

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void postProcessMergedBeanDefinition(RootBeanDefinition bean, Class<?> type, String name) {
    String destroy = bean.getDestroyMethodName();
    if (LockService.class.isAssignableFrom(type)
        && bean.isSingleton()
        && (destroy == null
            || destroy.equals("close")
            || destroy.equals(AbstractBeanDefinition.INFER_METHOD))) {
      bean.setDestroyMethodName("");
      names.add(name);
    }
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof LockService service && names.contains(name)) {
      services.add(service);
    }
    return bean;
  }

  @Override
  public void destroy() {
    // closeWhenIdle() does not wait for leases that the calling thread took, and this thread may
    // have taken those of the running futures. In that case another thread must call it.
    Executor caller = runningFutures.get() == 0 ? Runnable::run : SharedLease.RELEASES;
    services.forEach(service -> caller.execute(service::closeWhenIdle));
  }
}
