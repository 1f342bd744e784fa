# yaml-language-server: $schema=../repos.schema.json
# TypeScript and JavaScript. docs/typescript.md has the commands.
repos:
  - repo: unjs/ufo
    ref: 11308c0bb5cb4a4bc3bfcbdc5c03177b097423e6
  - repo: expressjs/express
    ref: a3714473feb3d2908add734d340e7755fd85e0a3
  - repo: moment/luxon
    ref: b6b9d03709085008287ed7f4ce5067f0f4be53f2
  - repo: delvedor/find-my-way
    ref: 31aa3ae9c26a898d3f478c6bbfcd079ab85d1b99
  - repo: kpdecker/jsdiff
    ref: 2d923cea1dffc832b6e4ba0c6e3eec1f742faa3c
  - repo: eemeli/yaml
    ref: bf03c0cb1ee997c56ed85c70f56c73e05b1cc001
  - repo: tj/commander.js
    ref: ba6d13ddb4243e5913367734f8c159089ffe7834
  - repo: harttle/liquidjs
    ref: 8bfb6428ae7a1cb414a77acec30d26dfd28af9e2
