package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import org.junit.jupiter.api.Tag;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.servlet.support.ErrorPageFilter;

class MvcOnTomcatIT extends MvcCases {
  @Override
  int start() {
    return startWith(Application.class);
  }

  @ForkedTest
  void anErrorControllerOfTheApplicationsKeepsARefusal() {
    int port = startWith(Application.class, OwnErrors.class);

    assertThat(refusalAt(port, "/plain").body()).isEqualTo("own page");
  }

  @Tag("slow")
  @ForkedTest
  void theFilterThatShowsBootsPageInAWarLetsARefusalPass() {
    int port = startWith(Application.class, ErrorPageFilter.class);

    assertProblem(refusalAt(port, "/plain"), 409, "in_doubt");
  }

  private static int startWith(Class<?>... sources) {
    return run(
        WebApplicationType.SERVLET, "tomcat", "servlet.TomcatServletWebServerFactory", sources);
  }
}
