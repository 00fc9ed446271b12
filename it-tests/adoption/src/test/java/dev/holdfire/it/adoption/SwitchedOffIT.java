package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.retry.support.RetryTemplate;

/** {@code holdfire.integration.<name>=off}. */
class SwitchedOffIT {
  @Test
  void theLibraryRetriesAsWithoutTheAgentAndToolsStayGuarded(@TempDir Path folder)
      throws Exception {
    Jvm jvm = Jvm.on(Jdk.current()).withAgent().env("HOLDFIRE_INTEGRATION_SPRING_RETRY", "off");

    Jvm.Result result = Apps.runWarehouse(jvm, Apps.warehouse(folder));

    assertThat(result.out()).isEqualTo("method=1 lambda=1 inherited=1 retried=3");
    assertThat(result.err())
        .containsOnlyOnce(
            "Spring Retry is not protected: holdfire.integration.spring-retry is off");
  }

  @Test
  void scanReportsItAsNotProtected() throws Exception {
    Jvm.Result result =
        Apps.holdfire(
            "scan",
            "--set=integration.spring-retry=off",
            "--set=integration.jdk-httpclient=off",
            Apps.home(RetryTemplate.class));

    assertThat(result.succeeded().out())
        .contains("integration.spring-retry is off", "integration.jdk-httpclient is off")
        .doesNotContain("integration.httpurlconnection");
  }
}
