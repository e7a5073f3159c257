package dev.locktrial.testkit.contract;

import dev.locktrial.Kind;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A {@link Scenario} of one kind of lock. A backend that refuses the kind has no such test. */
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(KindScenario.IfDeclared.class)
@Execution(ExecutionMode.CONCURRENT)
@ResourceLock(value = Scenario.PROCESS, mode = ResourceAccessMode.READ)
@interface KindScenario {
  Kind value();

  /** Makes one test of the method if the backend declares its kind, and otherwise none. */
  final class IfDeclared implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
      return true;
    }

    @Override
    public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
      return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
        ExtensionContext context) {
      Kind kind = context.getRequiredTestMethod().getAnnotation(KindScenario.class).value();
      KindsContract contract = (KindsContract) context.getRequiredTestInstance();
      return contract
          .declaredKinds()
          .filter(kind::equals)
          .map(_ -> new TestTemplateInvocationContext() {});
    }
  }
}
