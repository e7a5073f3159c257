package dev.locktrial.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.locktrial.LockService;
import dev.locktrial.testkit.Route;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Makes the arguments of the contracts' tests: a new {@link LockService}, a new {@link Route}, or
 * for a {@code String} a new lock name. JUnit closes them after the test, last first.
 */
final class TestArguments implements ParameterResolver {
  /** Marks a service that connects through the route in the argument before it. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Routed {}

  /** Leaves the tests that a backend adds in a subclass to their own resolvers. */
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
    Class<?> owner = parameter.getDeclaringExecutable().getDeclaringClass();
    return test.getTestMethod().isPresent() && owner.getPackage().equals(getClass().getPackage());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
    ExtensionContext.Store made = test.getStore(ExtensionContext.Namespace.create(getClass()));
    Class<?> type = parameter.getParameter().getType();
    Object previous = made.get(parameter.getIndex() - 1);
    boolean routed = parameter.isAnnotated(Routed.class);
    Object argument =
        switch (test.getRequiredTestInstance()) {
          case Object _ when type == String.class -> Locks.newName();
          case FaultContract contract when type == Route.class -> contract.cluster().openRoute();
          case KindsFaultContract contract when type == Route.class -> contract.cluster.openRoute();
          case FaultContract contract when routed ->
              contract.service((Route) requireNonNull(previous));
          case KindsFaultContract contract when routed ->
              contract.service((Route) requireNonNull(previous));
          case KindsContract contract when previous instanceof LockService other ->
              contract.rivalOf(other);
          case KindsContract contract -> contract.service();
          case Object contract -> ((LockContract) contract).service();
        };
    made.put(parameter.getIndex(), argument);
    return argument;
  }
}
