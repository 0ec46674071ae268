// Type-checks the Go files that stdin lists, relative to the working directory, and prints their definitions and calls.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

type row map[string]any

var (
	fileSet = token.NewFileSet()
	output  = json.NewEncoder(os.Stdout)
	// relativePaths maps the absolute path of each listed file to the path that rows use.
	relativePaths = map[string]string{}
)

// getLocation returns nil for a position outside the listed files.
func getLocation(pos token.Pos) row {
	position := fileSet.PositionFor(pos, false)
	if path, isListed := relativePaths[position.Filename]; isListed {
		return row{"file": path, "line": position.Line}
	}
	return nil
}

func createRow(kind string, name *ast.Ident) row {
	result := getLocation(name.Pos())
	result["kind"], result["name"] = kind, name.Name
	return result
}

func getCalleeName(callee ast.Expr) *ast.Ident {
	switch node := callee.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return getCalleeName(node.X)
	case *ast.IndexListExpr:
		return getCalleeName(node.X)
	}
	return nil
}

// printRows omits conversions, built-ins and calls of function values, which have no static callee.
func printRows(node ast.Node, info *types.Info) {
	switch node := node.(type) {
	case *ast.Ident:
		if _, isFunction := info.Defs[node].(*types.Func); isFunction {
			output.Encode(createRow("def", node))
		}
	case *ast.CallExpr:
		name := getCalleeName(node.Fun)
		if callee, isFunction := info.Uses[name].(*types.Func); isFunction {
			call, targets := createRow("call", name), []row{}
			if target := getLocation(callee.Pos()); target != nil {
				targets = append(targets, target)
			}
			call["targets"] = targets
			output.Encode(call)
		}
	}
}

// parsePackages groups files by directory and package name. It omits files that build constraints exclude.
func parsePackages() map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		path, _ := filepath.Abs(paths.Text())
		directory, name := filepath.Split(path)
		if isIncluded, _ := build.Default.MatchFile(directory, name); !isIncluded {
			continue
		}
		file, err := parser.ParseFile(fileSet, path, nil, 0)
		if err != nil {
			log.Printf("Skipped a file: %v", err)
			continue
		}
		relativePaths[path] = paths.Text()
		packages[directory+file.Name.Name] = append(packages[directory+file.Name.Name], file)
	}
	return packages
}

func main() {
	output.Encode(row{"producer": "go/types " + runtime.Version()})
	errorCount := 0
	config := types.Config{Importer: importer.ForCompiler(fileSet, "source", nil), Error: func(error) { errorCount++ }}
	for name, files := range parsePackages() {
		info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
		config.Check(name, fileSet, files, info)
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				printRows(node, info)
				return true
			})
		}
	}
	if errorCount > 0 {
		log.Printf("%d type errors. Unresolved calls are omitted.", errorCount)
	}
}
