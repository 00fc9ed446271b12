package dev.holdfire.it.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.loading.Application;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SuspendFunctionIT {
  @ParameterizedTest
  @MethodSource("dev.holdfire.it.harness.Jdk#all")
  void aSuspendFunctionIsLeftWholeAndReported(Jdk jdk, @TempDir Path folder) throws Exception {
    Application application = Application.compile("suspending", folder);

    Jvm.Result run =
        Jvm.on(jdk)
            .withAgent()
            .launch("-cp", application.classPath(), "suspending.Main")
            .succeeded();

    assertThat(run.out().lines()).containsExactly("entered 3 times");
    assertThat(run.err().lines())
        .anySatisfy(line -> assertThat(line).contains("createTicket", "not protected"));
  }
}
