package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.HoldfireException;
import dev.holdfire.it.harness.ForkedTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A Spring Boot application with Boot's own error page, and Spring Security on some paths. */
abstract class BootCases extends ServedCases {
  @Override
  @ForkedTest
  void aRepeatGetsTheFirstResult() {
    super.aRepeatGetsTheFirstResult();
  }

  @ForkedTest
  void theApplicationsOwnHandlingKeepsARefusal() {
    assertThat(refusalAt(port(), "/handled").body()).isEqualTo("own handler");
    assertThat(refusalAt(port(), "/caught").body()).isEqualTo("own filter");
    assertThat(refusalAt(port(), "/status").statusCode()).isEqualTo(423);
  }

  /**
   * All servers are on the class path. Boot 4 and Boot 3 keep their factories in other packages.
   */
  static int run(WebApplicationType type, String server, String factory, Class<?>... sources) {
    String inBoot4 = "org.springframework.boot.%s.%s".formatted(server, factory);
    String inBoot3 =
        "org.springframework.boot.web.embedded.%s.%s"
            .formatted(server.replace("reactor.", ""), factory.replaceFirst(".*[.]", ""));
    Class<?> chosen =
        ClassUtils.resolveClassName(ClassUtils.isPresent(inBoot4, null) ? inBoot4 : inBoot3, null);
    return new SpringApplicationBuilder(sources)
        .sources(Handled.class)
        .web(type)
        .initializers((GenericApplicationContext context) -> context.registerBean(chosen))
        .properties(
            "server.port=0",
            "server.address=" + LOOPBACK,
            "spring.main.banner-mode=off",
            "server.shutdown=immediate")
        .run()
        .getEnvironment()
        .getRequiredProperty("local.server.port", Integer.class);
  }

  static Authentication anyPassword(Authentication claim) {
    return UsernamePasswordAuthenticationToken.authenticated(claim.getName(), null, List.of());
  }

  @RestController
  static class Handled {
    @RequestMapping("/handled")
    String handled(@RequestBody String title) {
      return Desk.handle(title);
    }

    @ExceptionHandler
    String refused(HoldfireException unused) {
      return "own handler";
    }
  }

  /** The paths that Spring MVC and WebFlux have in common. */
  @RestController
  static class Tickets {
    @RequestMapping({"/plain", "/secured/plain", "/caught"})
    String plain(@RequestBody String title) {
      return Desk.handle(title);
    }

    @RequestMapping("/future")
    CompletableFuture<String> future(@RequestBody String title) {
      return CompletableFuture.supplyAsync(() -> Desk.handle(title), Desk.POOL);
    }

    @RequestMapping("/mono")
    Mono<String> mono(@RequestBody String title) {
      return Mono.delay(Duration.ofMillis(1))
          .publishOn(Schedulers.boundedElastic())
          .map(unused -> Desk.handle(title));
    }

    @RequestMapping("/status")
    String status(@RequestBody String title) {
      try {
        return Desk.handle(title);
      } catch (HoldfireException refusal) {
        throw new ResponseStatusException(HttpStatus.LOCKED, "held", refusal);
      }
    }
  }
}
