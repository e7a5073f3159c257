package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.ParseException;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeConverter;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * Turns a call into lock names. SpEL alone would write a null or a mistyped parameter as "null",
 * and so make unrelated calls share a lock. Thread-safe.
 */
final class KeyExpression {
  private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();
  private static final TypeConverter STANDARD = new StandardTypeConverter();

  /** Compiled code would join strings past the converter. */
  private static final SpelExpressionParser PARSER =
      new SpelExpressionParser(new SpelParserConfiguration(SpelCompilerMode.OFF, null));

  private static final ClassValue<Boolean> HAS_OWN_TEXT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !ClassUtils.getMethod(type, "toString").getDeclaringClass().equals(Object.class);
        }
      };

  private static final TypeConverter STRICT =
      new TypeConverter() {
        @Override
        public boolean canConvert(@Nullable TypeDescriptor from, TypeDescriptor to) {
          return to.getType() == String.class || STANDARD.canConvert(from, to);
        }

        @Override
        public @Nullable Object convertValue(
            @Nullable Object value, @Nullable TypeDescriptor from, TypeDescriptor to) {
          return to.getType() == String.class
              ? text(value)
              : STANDARD.convertValue(value, from, to);
        }
      };

  private final Method method;
  private final SpelExpression expression;

  /** Its accessors cache what they find by reflection, so every call borrows them. */
  private final StandardEvaluationContext shared = new StandardEvaluationContext();

  /** Throws {@link IllegalArgumentException} for bad syntax or an unknown parameter. */
  KeyExpression(String source, Method method) {
    this.method = method;
    try {
      expression = PARSER.parseRaw(source);
    } catch (ParseException e) {
      throw new IllegalArgumentException("the key is not valid SpEL: " + e.getMessage(), e);
    }
    String[] parameters = NAMES.getParameterNames(method);
    Set<String> known = new TreeSet<>();
    for (int i = 0; i < method.getParameterCount(); i++) {
      known.addAll(
          List.of("#p" + i, "#a" + i, "#" + (parameters == null ? "p" + i : parameters[i])));
    }
    requireVariablesAmong(known, expression.getAST(), parameters != null);
    shared.setTypeConverter(STRICT);
    shared.setTypeLocator(new StandardTypeLocator(method.getDeclaringClass().getClassLoader()));
    // The lists are made on first use, which is not thread-safe.
    shared.applyDelegatesTo(new StandardEvaluationContext());
  }

  String name(MethodInvocation call) {
    return evaluate(call, KeyExpression::text);
  }

  String[] names(MethodInvocation call) {
    return evaluate(
        call,
        value -> {
          Object[] elements =
              value instanceof Collection<?> many
                  ? many.toArray()
                  : ObjectUtils.isArray(value)
                      ? ObjectUtils.toObjectArray(value)
                      : new Object[] {value};
          return Stream.of(elements).map(KeyExpression::text).toArray(String[]::new);
        });
  }

  private <T> T evaluate(MethodInvocation call, Function<@Nullable Object, T> read) {
    StandardEvaluationContext context =
        new MethodBasedEvaluationContext(call.getThis(), method, call.getArguments(), NAMES);
    shared.applyDelegatesTo(context);
    try {
      return read.apply(expression.getValue(context));
    } catch (EvaluationException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The key \""
              + expression.getExpressionString()
              + "\" of "
              + ClassUtils.getQualifiedMethodName(method)
              + " names no lock: "
              + e.getMessage(),
          e);
    }
  }

  /** A value as a lock's name, or a part of one. */
  static String text(@Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("the key, or a part of it, is null");
    }
    if (value instanceof Optional<?> optional) {
      return text(optional.orElse(null));
    }
    if (value instanceof Collection<?> || value.getClass().isArray()) {
      throw new IllegalArgumentException(
          "the key has several values, which only kind = MULTI takes");
    }
    if (!HAS_OWN_TEXT.get(value.getClass())) {
      // Two equal objects would give two names, and so exclude nothing.
      throw new IllegalArgumentException(
          value.getClass().getName() + " has no toString() of its own");
    }
    return value.toString();
  }

  private static void requireVariablesAmong(Set<String> known, SpelNode node, boolean named) {
    String variable = node.toStringAST();
    if (node instanceof VariableReference
        && !known.contains(variable)
        && !Set.of("#this", "#root").contains(variable)) {
      throw new IllegalArgumentException(
          "the key uses "
              + variable
              + ", but the parameters are "
              + known
              + (named ? "" : ". Compile with -parameters to use their names"));
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      requireVariablesAmong(known, node.getChild(i), named);
    }
  }
}
