package dev.locktrial.inventory.shop;

import java.net.URI;
import java.util.Locale;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;

/** Every way in which the shop says no. */
enum Refusal {
  BAD_INPUT(HttpStatus.BAD_REQUEST),
  WRONG_TOKEN(HttpStatus.UNAUTHORIZED),
  NO_SUCH_PRODUCT(HttpStatus.NOT_FOUND),
  SOLD_OUT(HttpStatus.CONFLICT),
  BUSY(HttpStatus.TOO_MANY_REQUESTS),
  STOCK_UNAVAILABLE(HttpStatus.BAD_GATEWAY),
  LOCK_UNAVAILABLE(HttpStatus.SERVICE_UNAVAILABLE),
  LOCK_LOST(HttpStatus.SERVICE_UNAVAILABLE);

  private final HttpStatus status;

  Refusal(HttpStatus status) {
    this.status = status;
  }

  Refused because(String detail) {
    return new Refused(this, detail);
  }

  /** Has no stack trace, since in a flash sale it is the usual answer. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Refusal refusal;

    private Refused(Refusal refusal, String detail) {
      super(detail, null, false, false);
      this.refusal = refusal;
    }

    ResponseEntity<ProblemDetail> answer(String shop) {
      String words = refusal.name().toLowerCase(Locale.ROOT);
      ProblemDetail problem = ProblemDetail.forStatusAndDetail(refusal.status, getMessage());
      problem.setType(URI.create("urn:locktrial:shop:" + words.replace('_', '-')));
      problem.setTitle(StringUtils.capitalize(words.replace('_', ' ')));
      problem.setProperty("shop", shop);
      ResponseEntity.BodyBuilder answer =
          ResponseEntity.status(refusal.status).contentType(MediaType.APPLICATION_PROBLEM_JSON);
      if (refusal == BUSY || refusal.status.is5xxServerError()) {
        answer.header(HttpHeaders.RETRY_AFTER, "1");
      } else if (refusal == WRONG_TOKEN) {
        answer.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
      }
      return answer.body(problem);
    }
  }
}
