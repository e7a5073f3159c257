package dev.locktrial.trial.history;

import java.lang.reflect.Constructor;
import tools.jackson.core.Version;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;

/**
 * Calls records' constructors by plain reflection. Jackson adapts a method handle on every call,
 * which is a third of the cost of parsing a history.
 */
final class DirectConstruction extends JacksonModule {
  @Override
  public String getModuleName() {
    return getClass().getName();
  }

  @Override
  public Version version() {
    return Version.unknownVersion();
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addValueInstantiators(
        new ValueInstantiators.Base() {
          @Override
          public ValueInstantiator modifyValueInstantiator(
              DeserializationConfig config,
              BeanDescription.Supplier bean,
              ValueInstantiator usual) {
            if (usual instanceof StdValueInstantiator standard
                && usual.getWithArgsCreator() instanceof AnnotatedConstructor creator
                && creator.getAnnotated().trySetAccessible()) {
              return new Reflective(standard, creator.getAnnotated());
            }
            return usual;
          }
        });
  }

  private static final class Reflective extends StdValueInstantiator {
    private final Constructor<?> constructor;

    Reflective(StdValueInstantiator usual, Constructor<?> constructor) {
      super(usual);
      this.constructor = constructor;
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
      try {
        return constructor.newInstance(arguments);
      } catch (ReflectiveOperationException e) {
        return context.handleInstantiationProblem(getValueClass(), arguments, e);
      }
    }
  }
}
