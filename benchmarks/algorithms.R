# CPU time of the R peers, as CSV. algorithms.py passes a folder of problems, then name=value settings.

arguments <- commandArgs(trailingOnly = TRUE)
pairs <- strsplit(arguments[-1], "=")
settings <- setNames(lapply(pairs, function(pair) as.numeric(pair[2])), sapply(pairs, `[`, 1))

fits_for <- function(x, y) with(settings, {
  wide <- if (ncol(x) == 1) cbind(x, 0) else x # glmnet refuses a single input
  largest <- max(abs(cov(x, y) / apply(x, 2, sd)), na.rm = TRUE)
  linear <- function(mixing) function() {
    glmnet::glmnet(wide, y, alpha = mixing, lambda = path_end * largest / mixing)
  }
  logistic <- function(mixing) function() {
    glmnet::cv.glmnet(wide, y, family = "binomial", alpha = mixing, nfolds = logistic_folds,
                      nlambda = path_length, lambda.min.ratio = path_end)
  }
  # ranger limits the size of the node that is split, not of its leaves.
  forest <- function(trees, min_leaf, depth, importance) function() {
    ranger::ranger(x = x, y = y, num.trees = trees, mtry = ceiling(ncol(x) / tree_input_divisor),
                   min.node.size = 2 * min_leaf, max.depth = depth, importance = importance,
                   oob.error = FALSE, num.threads = 1)
  }
  list(
    "neural_network,nnet" = function() {
      nnet::nnet(2 * x - 1, 2 * y - 1, size = network_units, linout = TRUE, decay = network_decay,
                 maxit = network_max_steps, trace = FALSE)
    },
    "linear_lasso,glmnet" = linear(1),
    "linear_elastic_net,glmnet" = linear(linear_elastic_net_mixing),
    "linear_ridge,glmnet" = linear(ridge_mixing),
    "logistic_lasso,glmnet" = logistic(1),
    "logistic_elastic_net,glmnet" = logistic(logistic_elastic_net_mixing),
    "logistic_ridge,glmnet" = logistic(ridge_mixing),
    "naive_bayes,e1071" = function() e1071::naiveBayes(x, factor(y)),
    "bagged_trees,ranger" = forest(bagged_stumps, stump_min_leaf, 1, "impurity"),
    "boosted_trees,gbm" = function() {
      gbm::gbm.fit(x, y, distribution = "gaussian", n.trees = boosted_stumps, shrinkage = boosting_rate,
                   n.minobsinnode = stump_min_leaf, bag.fraction = 1, keep.data = FALSE, verbose = FALSE)
    },
    "random_forest,ranger" = forest(forest_trees, forest_min_leaf, 0, "permutation")
  )
})

cpu_seconds <- function() sum(proc.time()[1:2])

milliseconds <- function(run) {
  run() # loads the package, and lets R compile the call
  start <- cpu_seconds()
  repeats <- 0
  while ((elapsed <- cpu_seconds() - start) < settings$min_seconds) {
    run()
    repeats <- repeats + 1
  }
  1000 * elapsed / repeats
}

set.seed(0)
cat("algorithm,implementation,milliseconds\n")
for (file in list.files(arguments[1], full.names = TRUE)) {
  problem <- as.matrix(read.table(file))
  fits <- fits_for(problem[, -1, drop = FALSE], problem[, 1])
  for (name in names(fits)) cat(name, ",", milliseconds(fits[[name]]), "\n", sep = "")
}
