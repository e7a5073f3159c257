package dev.locktrial.spring;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanFactory;

/**
 * Makes {@code @Scheduled} methods and listeners lock on a bean in a circular reference.
 *
 * <p>Spring makes the proxy of such a bean early, but then passes the bare bean to the
 * post-processors. Those for schedules and listeners keep what they are given, and would call it
 * with no lock. So {@link LockedProxies} swaps the proxy in. Spring expects the bare bean back at
 * the end, so this post-processor runs last and undoes the swap.
 */
final class CircularReferenceProxies implements BeanPostProcessor {
  private final AbstractBeanFactory beans;

  /** By the bean's name, from when the proxy is made until it takes the bean's place. */
  private final Map<String, Object> proxies = new ConcurrentHashMap<>();

  private final Map<String, Swap> swaps = new ConcurrentHashMap<>();

  private record Swap(Object bare, Object proxy) {}

  CircularReferenceProxies(ConfigurableListableBeanFactory beans) {
    this.beans = (AbstractBeanFactory) beans;
  }

  void add(String name, Object proxy) {
    proxies.put(name, proxy);
    List<BeanPostProcessor> all = beans.getBeanPostProcessors();
    if (!equals(all.getLast())) {
      // The scheduler's post-processor has the last possible order. Adding this one puts it later.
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
