package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns a call into lock names. SpEL alone would write a null or a mistyped parameter as "null",
 * and so make unrelated calls share a lock. Thread-safe.
 */
final class KeyExpression {
  private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();
  private static final SpelExpressionParser PARSER = new SpelExpressionParser();
  private static final SpelExpression SUM = PARSER.parseRaw("[0] + [1]");
  private static final String JOIN = "locktrialJoin";
  private static final String PART = "locktrialPart";

  /** The JDK's methods that would write a null argument as "null". */
  private static final Set<String> PRINTERS = Set.of("format", "formatted", "join", "valueOf");

  private static final ClassValue<Boolean> HAS_OWN_TEXT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !ClassUtils.getMethod(type, "toString").getDeclaringClass().equals(Object.class);
        }
      };

  private static final Method JOINER =
      Objects.requireNonNull(
          ReflectionUtils.findMethod(KeyExpression.class, "join", Object.class, Object.class));

  private static final Method PART_CHECK =
      Objects.requireNonNull(ReflectionUtils.findMethod(KeyExpression.class, "part", Object.class));

  private final String source;
  private final Method method;
  private final SpelExpression expression;

  /** Each call's context takes its accessors from this one, because they cache reflection. */
  private final StandardEvaluationContext shared = new StandardEvaluationContext();

  /** Throws {@link IllegalArgumentException} for bad syntax or an unknown parameter. */
  KeyExpression(String source, Method method) {
    this.method = method;
    this.source = source;
    SpelNode parsed;
    try {
      parsed = PARSER.parseRaw(source).getAST();
      expression = PARSER.parseRaw(withStrictJoins(parsed));
    } catch (ParseException e) {
      throw new IllegalArgumentException("the key is not valid SpEL: " + e.getMessage(), e);
    }
    String[] parameters = NAMES.getParameterNames(method);
    Set<String> known = new TreeSet<>();
    for (int i = 0; i < method.getParameterCount(); i++) {
      known.addAll(
          List.of("#p" + i, "#a" + i, "#" + (parameters == null ? "p" + i : parameters[i])));
    }
    requireVariablesAmong(known, parsed, parameters != null);

    shared.setTypeLocator(new StandardTypeLocator(method.getDeclaringClass().getClassLoader()));
    // The context makes its accessors on first use, which is not thread-safe, so use it once now.
    shared.applyDelegatesTo(new StandardEvaluationContext());
  }

  String name(MethodInvocation call) {
    return evaluate(call, KeyExpression::text);
  }

  String[] names(MethodInvocation call) {
    return evaluate(call, value -> elements(value).map(KeyExpression::text).toArray(String[]::new));
  }

  private static Stream<?> elements(@Nullable Object value) {
    if (value instanceof Collection<?> many) {
      // A synchronized collection holds its monitor for toArray(), but not for a stream.
      return Stream.of(many.toArray());
    }
    return ObjectUtils.isArray(value)
        ? Stream.of(ObjectUtils.toObjectArray(value))
        : Stream.of(part(value));
  }

  private <T> T evaluate(MethodInvocation call, Function<@Nullable Object, T> read) {
    StandardEvaluationContext context =
        new MethodBasedEvaluationContext(call.getThis(), method, call.getArguments(), NAMES);
    shared.applyDelegatesTo(context);
    context.registerFunction(JOIN, JOINER);
    context.registerFunction(PART, PART_CHECK);
    try {
      return read.apply(expression.getValue(context));
    } catch (EvaluationException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The key \"%s\" of %s names no lock: %s"
              .formatted(
                  source,
                  ClassUtils.getQualifiedMethodName(method),
                  NestedExceptionUtils.getMostSpecificCause(e).getMessage()),
          e);
    }
  }

  /** A value as a lock's name, or a part of one. */
  static String text(@Nullable Object given) {
    Object value = part(given);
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

  /**
   * Rewrites each {@code a + b} to call {@link #join}, and wraps each argument of one of the {@link
   * #PRINTERS} in {@link #part}. Both refuse null, for which SpEL has no hook.
   */
  private static String withStrictJoins(SpelNode node) {
    if (node instanceof OpPlus && node.getChildCount() == 2) {
      return "#%s(%s, %s)"
          .formatted(JOIN, withStrictJoins(node.getChild(0)), withStrictJoins(node.getChild(1)));
    }
    StringBuilder text = new StringBuilder(node.toStringAST());
    int from = node instanceof MethodReference call ? call.getName().length() : 0;
    for (int i = 0; i < node.getChildCount(); i++) {
      String child = node.getChild(i).toStringAST();
      String strict = withStrictJoins(node.getChild(i));
      if (node instanceof MethodReference call && PRINTERS.contains(call.getName())) {
        strict = "#" + PART + "(" + strict + ")";
      }
      int at = text.indexOf(child, from);
      if (at >= 0) {
        text.replace(at, at + child.length(), strict);
        from = at + strict.length();
      }
    }
    return text.toString();
  }

  static Object part(@Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("the key, or a part of it, is null");
    }
    return value;
  }

  static Object join(@Nullable Object left, @Nullable Object right) {
    return left instanceof Number && right instanceof Number
        ? Objects.requireNonNull(SUM.getValue(List.of(left, right)))
        : text(left) + text(right);
  }

  private static void requireVariablesAmong(Set<String> known, SpelNode node, boolean named) {
    String variable = node.toStringAST();
    if (node instanceof VariableReference
        && !known.contains(variable)
        && !Set.of("#this", "#root").contains(variable)) {
      throw new IllegalArgumentException(
          "the key uses %s, but the parameters are %s%s"
              .formatted(
                  variable, known, named ? "" : ". Compile with -parameters to use their names"));
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      requireVariablesAmong(known, node.getChild(i), named);
    }
  }
}
