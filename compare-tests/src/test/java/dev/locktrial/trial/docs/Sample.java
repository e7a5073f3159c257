package dev.locktrial.trial.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.inventory.RedisClients;
import dev.locktrial.spring.Locked;
import dev.locktrial.spring.LocktrialAutoConfiguration;
import io.reactivex.rxjava3.core.Single;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import reactor.core.publisher.Mono;
import redis.clients.jedis.UnifiedJedis;

/** What the samples of the docs take for granted. Each is compiled into a subclass. */
public abstract class Sample {
  /** Stands for the reader's own code. */
  public static class Stock {
    public void sellOne(String item, long token) {
      assertThat(token).isPositive();
    }
  }

  protected final Stock stock = new Stock();
  protected final Duration wait = Duration.ofSeconds(20);
  protected final String secret = SampleServers.PASSWORD;
  protected LockService locks;
  protected LockService redisson;
  protected DistributedLock lock;
  protected UnifiedJedis jedis;
  protected Connection connection;

  private SampleServers servers;

  protected abstract void run() throws Exception;

  final void runOn(SampleServers running) throws Exception {
    servers = running;
    locks = LockService.connect("memory:");
    try (LockService closed = locks;
        UnifiedJedis client = RedisClients.connect(url("redis://cache"), wait);
        Connection database = DriverManager.getConnection(url("jdbc:postgresql://db/shop"))) {
      redisson = connect(url("redisson:redis://cache"));
      lock = locks.mutex("phone");
      jedis = client;
      connection = database;
      // The latch's two other workers.
      locks.latch("import-2027-01", 3).countDown();
      locks.latch("import-2027-01", 3).countDown();
      run();
    }
  }

  protected final String url(String asDocumented) {
    return servers.standingInFor(asDocumented);
  }

  protected final LockService connect(String url) {
    return servers.own(LockService.connect(url));
  }

  protected final void update(long token) {
    stock.sellOne("phone", token);
  }

  protected final Mono<Long> work(Lease lease) {
    return Mono.just(lease.fencingToken());
  }

  protected final Single<Long> workRx(Lease lease) {
    return Single.just(lease.fencingToken());
  }

  /** Starts an application with the bean, and calls each of its locked methods. */
  protected final void callInSpring(Class<?> bean) throws Exception {
    try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource("sample", Map.of("locktrial.url", url("redis://cache"))));
      context.register(LocktrialAutoConfiguration.class, Stock.class, bean);
      context.refresh();
      List<Method> locked =
          Stream.of(bean.getMethods())
              .filter(method -> method.isAnnotationPresent(Locked.class))
              .toList();
      assertThat(locked).isNotEmpty();
      for (Method method : locked) {
        method.setAccessible(true);
        method.invoke(context.getBean(bean), "phone");
      }
    }
  }
}
