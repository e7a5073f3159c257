package dev.locktrial.spring;

import dev.locktrial.LockService;
import dev.locktrial.engine.Engine;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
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
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final List<OpenLeases> services = new CopyOnWriteArrayList<>();

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  /** An application's own class is left alone, because others may inject it by that class. */
  @Override
  public void postProcessMergedBeanDefinition(RootBeanDefinition bean, Class<?> type, String name) {
    String destroy = bean.getDestroyMethodName();
    if ((type == Engine.class || type == TrackedService.class)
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
    if (bean instanceof Engine service && names.contains(name)) {
      OpenLeases open = new OpenLeases(service);
      services.add(open);
      return new TrackedService(service, open);
    }
    return bean;
  }

  @Override
  public void destroy() {
    services.forEach(OpenLeases::closeServiceAfterLast);
  }
}
