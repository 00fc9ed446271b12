package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.Callable;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

abstract class MvcCases extends BootCases {
  @Override
  List<String> routes() {
    return List.of("/plain", "/callable", "/deferred", "/future", "/mono");
  }

  @ForkedTest
  void bootsErrorPageKeepsEveryOtherError() {
    assertThat(post("/missing", "").body()).contains("\"path\":\"/missing\"");
  }

  @EnableWebSecurity
  @EnableAutoConfiguration
  @Configuration(proxyBeanMethods = false)
  @Import({Tickets.class, Later.class})
  static class Application {
    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
      return http.csrf(csrf -> csrf.disable())
          .authenticationManager(BootCases::anyPassword)
          .httpBasic(basic -> {})
          .authorizeHttpRequests(
              paths ->
                  paths.requestMatchers("/secured/**").authenticated().anyRequest().permitAll())
          .build();
    }

    @Bean
    Filter catching() {
      return (request, response, chain) -> {
        try {
          chain.doFilter(request, response);
        } catch (ServletException error) {
          if (!((HttpServletRequest) request).getRequestURI().equals("/caught")) {
            throw error;
          }
          response.getWriter().write("own filter");
        }
      };
    }
  }

  @RestController
  static class Later {
    @RequestMapping("/callable")
    Callable<String> callable(@RequestBody String title) {
      return () -> Desk.handle(title);
    }

    @RequestMapping("/deferred")
    DeferredResult<String> deferred(@RequestBody String title) {
      DeferredResult<String> result = new DeferredResult<>();
      new Thread(
              () -> {
                try {
                  result.setResult(Desk.handle(title));
                } catch (RuntimeException error) {
                  result.setErrorResult(error);
                }
              })
          .start();
      return result;
    }
  }
}
