package dev.holdfire.agent.integration.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class KnownClassesTest {
  private final KnownClasses known = new KnownClasses(KnownClassesTest.class);

  @Test
  void knowsOnlyWhatWasAdded() {
    known.addClassOf(this);

    assertThat(known.hasClassOf(new KnownClassesTest())).isTrue();
    assertThat(known.hasClassOf(known)).isFalse();
  }

  @Test
  void keepsNoClassOfALoaderThatMayBeUnloaded() {
    ClassLoader child = new ClassLoader(getClass().getClassLoader()) {};
    Object foreign =
        Proxy.newProxyInstance(child, new Class<?>[] {Runnable.class}, (self, method, all) -> null);

    known.addClassOf(foreign);

    assertThat(known.hasClassOf(foreign)).isFalse();
  }
}
