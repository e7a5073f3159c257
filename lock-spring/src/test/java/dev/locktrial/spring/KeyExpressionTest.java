package dev.locktrial.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ReflectionUtils;

class KeyExpressionTest {
  record Cart(String sku, String coupon, List<?> lines) {}

  static void call(Cart cart, int page, String none) {}

  private static List<String> names(String key) {
    return names(key, Arrays.asList("a", null));
  }

  private static List<String> names(String key, List<?> lines) {
    Method method =
        ReflectionUtils.findMethod(
            KeyExpressionTest.class, "call", Cart.class, int.class, String.class);
    Object[] arguments = {new Cart("Null", null, lines), 2, null};
    MethodInvocation call =
        (MethodInvocation)
            Proxy.newProxyInstance(
                KeyExpressionTest.class.getClassLoader(),
                new Class<?>[] {MethodInvocation.class},
                (self, asked, _) ->
                    asked.getName().equals("getArguments") ? arguments : "the bean");
    return List.of(new KeyExpression(key, method).names(call));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'it''s + ' + #page                           | it's + 2
          '%s:%02d'.formatted('page', #page)           | page:02
          'page:' + (#page + 1)                        | page:3
          ('u:' + #cart.sku).toLowerCase()             | u:null
          'c:' + (#cart.coupon?.trim() ?: 'none')      | c:none
          #page > 1 ? 'a' + #page : 'b' + #none        | a2
          #cart.lines.?[#this != null].!['l:' + #this] | l:a
          T(Math).floorMod(#page + 7, 4) + ':' + #p1   | 1:2
          {k: 'x' + #page}['k'] + #cart.lines[0]       | x2a
          """)
  void anExpressionMeansWhatItDoesInSpel(String key, String name) {
    assertThat(names(key)).containsExactly(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#none + ':a'",
        "'a:%s'.formatted(#none)",
        "'a' + #cart.coupon",
        "('a' + #none).trim()",
        "#cart.lines.!['l:' + #this]",
        "{'a', 'b' + #none}",
        "#page > 1 ? 'a' + #none : 'b'"
      })
  void aNullThatIsJoinedAnywhereIsAnError(String key) {
    assertThatThrownBy(() -> names(key)).hasMessageContainingAll(key, "is null");
  }

  @Test
  void aSynchronizedListIsReadInOneStepThoughAnotherThreadChangesIt() {
    List<Object> shared = Collections.synchronizedList(new ArrayList<>());
    shared.add(
        new Object() {
          @Override
          public String toString() {
            CompletableFuture.runAsync(() -> shared.add("late")).join();
            return "a";
          }
        });
    shared.add("b");

    assertThat(names("#cart.lines", shared)).containsExactly("a", "b");
  }
}
