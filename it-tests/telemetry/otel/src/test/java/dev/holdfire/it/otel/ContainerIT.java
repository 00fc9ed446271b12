package dev.holdfire.it.otel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.SpanTree;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several applications in one JVM, each with an SDK of its own. */
@Tag("slow")
class ContainerIT {
  private static final String CALL = "execute_tool warmUp [1 ran]\n";

  @ParameterizedTest
  @ValueSource(strings = {"isolated", "shared"})
  void eachGetsTheSpansOfItsOwnToolsAndCanBeUndeployed(String libraries) throws Exception {
    Run run = Run.of(jvm -> jvm.withAgent().run(Container.class, libraries));

    assertThat(SpanTree.of(run.spansOf("first"))).isEqualTo(CALL);
    assertThat(SpanTree.of(run.spansOf("second"))).isEqualTo(JoiningIT.TRACE + CALL);
    assertThat(run.spansOf(Run.CONFIGURED)).isEmpty();
    assertThat(run.countsOf("first")).containsEntry("holdfire.attempts warmUp ran", 2L);
    assertThat(run.countsOf("second")).containsEntry("holdfire.attempts warmUp ran", 3L);
  }
}
