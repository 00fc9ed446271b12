package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import org.junit.jupiter.api.Tag;
import org.mockito.Mockito;

/** The order of the agents decides whose code surrounds the other's in a mocked class. */
@Tag("slow")
class MockitoIT {
  private static final String MOCKITO = "-javaagent:" + Apps.home(Mockito.class);

  @OnEachJdk
  void mockitosAgentComesFirst(Jdk jdk) throws Exception {
    assertMocksWork(Jvm.on(jdk).options(MOCKITO).withAgent());
  }

  @OnEachJdk
  void mockitosAgentComesSecond(Jdk jdk) throws Exception {
    assertMocksWork(Jvm.on(jdk).withAgent().options(MOCKITO));
  }

  @OnEachJdk
  void mockitoAttachesItself(Jdk jdk) throws Exception {
    assertMocksWork(Jvm.on(jdk).withAgent());
  }

  private static void assertMocksWork(Jvm jvm) throws Exception {
    assertThat(jvm.run(MockingApp.class).succeeded().err()).doesNotContain("not protected");
  }
}
