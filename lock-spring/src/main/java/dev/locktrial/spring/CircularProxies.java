package dev.locktrial.spring;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanFactory;

/**
 * Shows post-processors the proxy of a bean that is part of a circular reference.
 *
 * <p>Spring makes such a proxy early, and then shows the bare bean to the post-processors. The one
 * for {@code @Scheduled}, and those for message listeners, keep what they are shown and would call
 * it with no lock. So the proxy takes the bean's place among them. Spring expects the bare bean to
 * come out at the end, and this post-processor, which is the last, puts it back.
 */
final class CircularProxies implements BeanPostProcessor {
  private final AbstractBeanFactory beans;

  /** By the bean's name, from when the proxy is made until it takes the bean's place. */
  private final Map<String, Object> proxies = new ConcurrentHashMap<>();

  private final Map<String, Swap> swaps = new ConcurrentHashMap<>();

  private record Swap(Object bare, Object proxy) {}

  CircularProxies(ConfigurableListableBeanFactory beans) {
    this.beans = (AbstractBeanFactory) beans;
  }

  void add(String name, Object proxy) {
    proxies.put(name, proxy);
    List<BeanPostProcessor> all = beans.getBeanPostProcessors();
    if (!equals(all.get(all.size() - 1))) {
      // No order is later than that of the scheduler's post-processor. Adding moves it to the end.
      beans.addBeanPostProcessor(this);
    }
  }

  /** The proxy that was made early for the bean, or else the bean. */
  Object proxyOr(Object bean, String name) {
    Object proxy = proxies.remove(name);
    if (proxy == null) {
      return bean;
    }
    swaps.put(name, new Swap(bean, proxy));
    return proxy;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Spring too compares by identity.
  public Object postProcessAfterInitialization(Object bean, String name) {
    Swap swap = swaps.remove(name);
    return swap != null && swap.proxy == bean ? swap.bare : bean;
  }
}
