package dev.holdfire.it.tenant;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.security.config.Customizer.withDefaults;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.tenant.Bank.Route;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.context.WebSessionServerSecurityContextRepository;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/**
 * A WebFlux application on Netty. Its users share one connection, and sign in with a password at
 * first and with their session afterwards.
 */
@Tag("slow")
class WebFluxUsersIT implements AutoCloseable {
  private final Bank bank = new Bank();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, String> sessions = new HashMap<>();
  private AnnotationConfigApplicationContext context;
  private DisposableServer server;

  @ForkedTest(bothWays = true)
  void aTimeoutBlocksOnlyItsUser() {
    UserCases cases = start("secured");
    for (Route route : Route.values()) {
      cases.aTimeoutBlocksOnlyItsUser(route);
    }
  }

  @ForkedTest
  void aKeysResultGoesOnlyToItsUserEvenWhereNobodyChecksTheSession() {
    UserCases cases = start("open");
    for (Route route : Route.values()) {
      cases.aKeysResultGoesOnlyToItsUser(route);
    }
  }

  @ForkedTest(settings = "scope-from=principal")
  void thePrincipalNamesTheTenant() {
    UserCases cases = start("secured");
    for (Route route : Route.values()) {
      cases.eachUserHasKeysOfTheirOwn(route);
    }
  }

  private UserCases start(String area) {
    context = new AnnotationConfigApplicationContext();
    context.register(Application.class);
    context.registerBean(Payments.class, () -> new Payments(bank));
    context.refresh();
    server =
        HttpServer.create()
            .host("127.0.0.1")
            .handle(
                new ReactorHttpHandlerAdapter(
                    WebHttpHandlerBuilder.applicationContext(context).build()))
            .bindNow();
    return new UserCases(
        bank,
        (user, route, bill, key) ->
            post(user, "/" + area + "/" + route + (key == null ? "" : "?key=" + key), bill));
  }

  private String post(String user, String path, String body) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (sessions.containsKey(user)) {
      request.header("Cookie", sessions.get(user));
    } else {
      String credentials = Base64.getEncoder().encodeToString((user + ":any").getBytes(UTF_8));
      request.header("Authorization", "Basic " + credentials);
    }
    var response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    sessions.computeIfAbsent(
        user,
        unused ->
            response.headers().firstValue("Set-Cookie").orElseThrow().replaceFirst(";.*", ""));
    return response.body();
  }

  @Override
  public void close() {
    if (server != null) {
      server.disposeNow();
      context.close();
    }
  }

  @RestController
  static class Payments {
    private final Bank bank;

    Payments(Bank bank) {
      this.bank = bank;
    }

    @PostMapping("/*/{route}")
    Mono<String> pay(
        @PathVariable("route") Route route,
        @RequestBody String bill,
        @RequestParam(name = "key", required = false) String key) {
      return UserCases.outcomeOf(bank.pay(route, bill, key));
    }
  }

  @EnableWebFlux
  @EnableWebFluxSecurity
  @Configuration(proxyBeanMethods = false)
  static class Application {
    @Bean
    ReactiveAuthenticationManager anyPassword() {
      return claim ->
          Mono.just(UserCases.contextOf(claim.getName()).getAuthentication())
              .publishOn(Schedulers.boundedElastic());
    }

    @Bean
    SecurityWebFilterChain security(ServerHttpSecurity http) {
      return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
          .securityContextRepository(new WebSessionServerSecurityContextRepository())
          .httpBasic(withDefaults())
          .authorizeExchange(
              paths -> paths.pathMatchers("/open/**").permitAll().anyExchange().authenticated())
          .build();
    }
  }
}
